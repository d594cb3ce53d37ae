<?xml version="1.0" encoding="UTF-8"?>
<testsuite version="3.0.2" name="ATest" time="0.12" tests="1" errors="1" skipped="0" failures="0">
  <testcase name="plain" classname="ATest" time="0.064">
    <error message="old" type="java.lang.RuntimeException"><![CDATA[java.lang.RuntimeException: old
	at ATest.plain(ATest.java:2)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
	at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
	Suppressed: java.lang.IllegalStateException: cleanup red
		at ATest.c(ATest.java:2)
		... 3 more
]]></error>
  </testcase>
</testsuite>
