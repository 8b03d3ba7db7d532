<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>/opt/hadoop/etc/cluster,/opt/hadoop/share/hadoop/common/lib/*</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>127.0.0.1:10020</value></property>
  <property><name>mapreduce.jobhistory.admin.address</name><value>127.0.0.1:10033</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>127.0.0.1:19888</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>1</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1024</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --add-opens=java.base/java.lang=ALL-UNNAMED</value></property>
  <property><name>mapreduce.map.java.opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
  <property><name>mapreduce.reduce.java.opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
  <!-- Small jobs spend most of their time waiting for heartbeats. -->
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>200</value></property>
</configuration>
