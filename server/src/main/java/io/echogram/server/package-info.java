/** Turns analyses into tables, reports and HTTP answers. {@code Tables} lists every table. */
package io.echogram.server;
