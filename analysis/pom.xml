<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.echogram</groupId>
    <artifactId>echogram-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>echogram-analysis</artifactId>
  <description>Matching, measures, waits, clocks and checks, in plain Java</description>

  <dependencies>
    <dependency>
      <groupId>io.echogram</groupId>
      <artifactId>echogram-schemas</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
