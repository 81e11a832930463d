<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.echogram</groupId>
    <artifactId>echogram-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>echogram-ingest</artifactId>
  <description>Reads traces and platforms, and publishes them to Kafka</description>

  <dependencies>
    <dependency>
      <groupId>io.echogram</groupId>
      <artifactId>echogram-schemas</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- The collector is compiled where it is used, with the job's own MPI. -->
      <resource>
        <directory>../collector</directory>
        <targetPath>collector</targetPath>
        <includes>
          <include>src/**</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
