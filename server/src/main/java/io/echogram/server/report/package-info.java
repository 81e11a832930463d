/** What the commands leave for people: terminal text, result folders, report.html and SARIF. */
package io.echogram.server.report;
