# A pseudo-distributed Hadoop: HDFS and YARN in one container. BASE must be Debian 12 or like it.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS java
RUN apt-get update \
 && mkdir -p /usr/share/man/man1 \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends openjdk-17-jre-headless procps

FROM java AS jars
RUN DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends maven
# The jars come first, so that a change to the cluster's configuration does not fetch them again.
COPY pom.xml install.sh /src/
COPY bin/hadoop /src/bin/
COPY etc/local /src/etc/local
RUN /src/install.sh /opt/hadoop

FROM java
COPY --from=jars /opt/hadoop /opt/hadoop
COPY bin /opt/hadoop/bin
COPY etc /opt/hadoop/etc
ENV HADOOP_HOME=/opt/hadoop HADOOP_CONF_DIR=/opt/hadoop/etc/cluster JAVA_HOME=/opt/java \
    PATH=/opt/relstream/bin:/opt/hadoop/bin:/usr/local/bin:/usr/bin:/bin
# HDFS will not start without folders for its web pages, which its jar lacks.
RUN ln -s /usr/lib/jvm/java-17-openjdk-* /opt/java \
 && cd $HADOOP_CONF_DIR && mkdir -p webapps/hdfs webapps/datanode webapps/static
HEALTHCHECK --interval=1s --start-period=3m CMD ["pseudo-cluster", "health"]
CMD ["pseudo-cluster"]
