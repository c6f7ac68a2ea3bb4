"""The host's calendars: CalDAV, Google and read-only iCal addresses."""
