<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.webapp.address</name><value>${web.address}:8088</value></property>
  <property><name>web.address</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.application.classpath</name><value>/opt/hadoop/etc/cluster,/opt/hadoop/share/hadoop/common/lib/*</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>/var/lib/hadoop/task-logs</value></property>
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>6144</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>
  <!-- Small jobs spend most of their time waiting for heartbeats. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.client.application-client-protocol.poll-interval-ms</name><value>50</value></property>
</configuration>
