/** The Kafka broker that a server embeds when it has no cluster, and its data folder. */
package io.echogram.cli.broker;
