<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- These users' groups are fixed. Everyone else's come from the operating system. -->
  <property>
    <name>hadoop.user.group.static.mapping.overrides</name>
    <value>alice=analytics;bob=etl</value>
  </property>

  <!-- Racks, from a file in this folder. -->
  <property>
    <name>net.topology.node.switch.mapping.impl</name>
    <value>org.apache.hadoop.net.TableMapping</value>
  </property>
  <property>
    <name>net.topology.table.file.name</name>
    <value>racks.txt</value>
  </property>
</configuration>
