<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.echogram</groupId>
    <artifactId>echogram-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>echogram-processor</artifactId>
  <description>Processes batches into stores, on Kafka Streams or in a temporary file</description>

  <dependencies>
    <dependency>
      <groupId>io.echogram</groupId>
      <artifactId>echogram-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.echogram</groupId>
      <artifactId>echogram-ingest</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-streams</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2-mvstore</artifactId>
      <version>2.4.240</version>
    </dependency>
  </dependencies>
</project>
