<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Set RM_HOST to a name by which the NodeManagers reach this machine. -->
  <property>
    <name>yarn.resourcemanager.hostname</name>
    <value>${env.RM_HOST:-localhost}</value>
  </property>

  <!-- The smallest and the largest container. -->
  <property>
    <name>yarn.scheduler.minimum-allocation-mb</name>
    <value>512</value>
  </property>
  <property>
    <name>yarn.scheduler.maximum-allocation-mb</name>
    <value>16384</value>
  </property>
  <property>
    <name>yarn.scheduler.maximum-allocation-vcores</name>
    <value>8</value>
  </property>

  <!-- Enforce the queues' ACLs. The user that runs the server is always an administrator. -->
  <property>
    <name>yarn.acl.enable</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.admin.acl</name>
    <value>admin</value>
  </property>
</configuration>
