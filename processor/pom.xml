<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.echogram</groupId>
    <artifactId>echogram-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>echogram-processor</artifactId>
  <description>The Kafka Streams topology and its stores</description>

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
  </dependencies>
</project>
