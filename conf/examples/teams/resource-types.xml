<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- A third resource beside memory and vcores. -->
  <property>
    <name>yarn.resource-types</name>
    <value>yarn.io/gpu</value>
  </property>
  <property>
    <name>yarn.resource-types.yarn.io/gpu.maximum-allocation</name>
    <value>4</value>
  </property>
</configuration>
