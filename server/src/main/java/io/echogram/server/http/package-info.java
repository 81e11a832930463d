/** The HTTP API, with its access control, and the routes of the dashboard's files. */
package io.echogram.server.http;
