FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q package -Dmaven.test.skip=true \
 && tar -xzf cli/target/echogram-*.tar.gz -C /opt

FROM eclipse-temurin:17-jre-noble
# The second folder is for the broker of docker-compose.yml.
RUN useradd --system --uid 10001 echogram && install -d -o echogram /data \
 && install -d -o 1000 /var/lib/kafka/data
COPY --from=build /opt/echogram /opt/echogram
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/opt/echogram/bin/echogram"]
# Refuses to start without ECHOGRAM_TOKEN, since it listens beyond loopback.
CMD ["serve", "--host", "0.0.0.0"]
