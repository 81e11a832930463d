package io.echogram.ingest.collector;

/**
 * What an ENTER or a LEAVE says, apart from its time. It is decoded once, however often it is
 * repeated.
 *
 * @param number of an ENTER its site, and of a LEAVE its error
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a loop over a list allocates.
record CallRecord(boolean enters, int number, Item[] items) {
  static CallRecord read(RecordView record) {
    Item[] items = new Item[(record.size() - RecordView.CALL_BYTES) / Item.BYTES];
    for (int at = 0; at < items.length; at++) {
      items[at] = Item.read(record, RecordView.CALL_BYTES + at * Item.BYTES);
    }
    return new CallRecord(record.kind() == RecordView.ENTER, record.number(), items);
  }
}
