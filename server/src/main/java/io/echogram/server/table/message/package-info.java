/** Tables of messages and links. */
package io.echogram.server.table.message;
