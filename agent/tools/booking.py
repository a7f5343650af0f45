"""Looking up bookings, and staging proposals. No tool can commit one."""
