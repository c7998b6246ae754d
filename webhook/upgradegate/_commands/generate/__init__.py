"""`generate`: a suite with a case for each constraint of a CRD."""
