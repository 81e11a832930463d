"""A small simulator that publishes its events to Echogram's input topic.

Three stations pass items down a line, and the second is the slowest. The calls that send and
receive have MPI's names, which tell Echogram that their time is not work.
"""

import argparse
from collections.abc import Iterator

from confluent_kafka import Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

TOPIC = "echogram.input"
WORK_NS = {"cut": 1_000_000, "weld": 3_000_000, "paint": 1_000_000}
TRAVEL_NS = 50_000

Event = dict[str, str | int]


def simulate(items: int) -> Iterator[list[Event]]:
    """Gives the events of one item after another."""
    stations = list(WORK_NS)
    befores, afters = [None, *stations[:-1]], [*stations[1:], None]
    clock = dict.fromkeys(stations, 0)

    def event(kind: str, rank: str, **fields: str | int) -> Event:
        return {"type": kind, "time_ns": clock[rank], "rank": rank, **fields}

    for _ in range(items):
        events = []
        for before, station, after in zip(befores, stations, afters, strict=True):
            if before:
                events.append(event("enter", station, function="MPI_Recv"))
                clock[station] = max(clock[station], clock[before] + TRAVEL_NS)
                events += [event("receive", station, peer=before), event("leave", station)]
            events.append(event("enter", station, function="work"))
            clock[station] += WORK_NS[station]
            events.append(event("leave", station))
            if after:
                events.append(event("enter", station, function="MPI_Bsend"))
                events += [event("send", station, peer=after, bytes=4096), event("leave", station)]
        yield events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", default="line")
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--kafka", default="127.0.0.1:9092")
    parser.add_argument("--registry", default="http://127.0.0.1:8080/registry")
    options = parser.parse_args()

    registry = SchemaRegistryClient({"url": options.registry})
    schema = registry.get_latest_version(f"{TOPIC}-value").schema
    encode = AvroSerializer(registry, schema, conf={"auto.register.schemas": False})
    context = SerializationContext(TOPIC, MessageField.VALUE)
    failures: list[object] = []
    producer = Producer({"bootstrap.servers": options.kafka, "enable.idempotence": True})
    for sequence, events in enumerate(simulate(options.items)):
        batch = {
            "run": options.run,
            "source_id": "simulator",
            "sources": 1,
            "sequence": sequence,
            "last": sequence == options.items - 1,
            "events": events,
        }
        producer.produce(
            TOPIC,
            encode(batch, context),
            on_delivery=lambda error, _: failures.append(error) if error else None,
        )
        producer.poll(0)
    if producer.flush(30) or failures:
        raise SystemExit(f"Not all batches reached {options.kafka}. Run this again to resume.")
    print(f"Published the run '{options.run}' in {options.items} batches.")


if __name__ == "__main__":
    main()
