<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="2" failures="2" errors="0" time="0.014252859">
    <testsuite name="a.test.js" timestamp="2027-01-02T12:40:28.353Z" hostname="ci" tests="2" failures="2" errors="0" skipped="0" time="0.014252859">
        <testcase classname="a.test.js" name="plain" time="0.007107546">
            <failure message="old" type="TypeError">
TypeError: old
 ❯ a.test.js:2:25
            </failure>
            <failure message="cleanup red" type="Error">
Error: cleanup red
 ❯ a.test.js:1:60
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="expects" time="0.002920879">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ a.test.js:2:79
            </failure>
            <failure message="cleanup red" type="Error">
Error: cleanup red
 ❯ a.test.js:1:60
            </failure>
        </testcase>
    </testsuite>
</testsuites>
