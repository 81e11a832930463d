/** What a table is, and the writers that turn its rows into CSV or JSON. */
package io.echogram.server.table;
