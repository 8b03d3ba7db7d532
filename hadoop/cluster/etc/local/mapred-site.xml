<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Local mode. The client would otherwise look at its job only once a second. -->
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>50</value></property>
</configuration>
