/** Reads OTF archives, as VampirTrace writes them. */
package io.echogram.ingest.otf;
