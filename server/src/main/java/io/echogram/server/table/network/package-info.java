/** Tables of the physical network and of resources. */
package io.echogram.server.table.network;
