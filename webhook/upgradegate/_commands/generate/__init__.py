"""`generate`: a suite with cases for both sides of each constraint of a CRD."""
