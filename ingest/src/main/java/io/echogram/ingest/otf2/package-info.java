/** Reads OTF2 archives, as Score-P and EZTrace 2 write them. */
package io.echogram.ingest.otf2;
