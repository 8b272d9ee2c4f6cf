<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- A third resource, and a label for the nodes that have it. -->
  <property>
    <name>yarn.resource-types</name>
    <value>yarn.io/gpu</value>
  </property>
  <property>
    <name>yarn.node-labels.enabled</name>
    <value>true</value>
  </property>
  <!-- Preemption takes back what a queue has lent. -->
  <property>
    <name>yarn.resourcemanager.scheduler.monitor.enable</name>
    <value>true</value>
  </property>
</configuration>
