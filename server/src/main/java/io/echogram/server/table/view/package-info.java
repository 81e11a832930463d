/** Tables that are shaped for the dashboard's pictures. */
package io.echogram.server.table.view;
