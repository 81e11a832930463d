/** The table of the calls that ranks are in now. */
package io.echogram.server.table.live;
