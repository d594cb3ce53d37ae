""".NET's reports. A test's file is its class, since they seldom name a source file."""
