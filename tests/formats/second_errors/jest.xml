<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="2" failures="2" errors="0" time="0.246">
  <testsuite name="undefined" errors="0" failures="2" skipped="0" timestamp="2027-01-02T12:40:26" time="0.133" tests="2">
    <testcase classname=" plain" name=" plain" time="0.001" file="a.test.js">
      <failure>TypeError: old
    at Object.&lt;anonymous&gt; (/ci/a.test.js:2:25)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/node_modules/jest-runner/build/index.js:315:7)</failure>
      <failure>Error: cleanup red
    at Object.&lt;anonymous&gt; (/ci/a.test.js:1:60)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname=" expects" name=" expects" time="0.001" file="a.test.js">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at Object.toBe (/ci/a.test.js:2:79)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/node_modules/jest-runner/build/index.js:315:7)</failure>
      <failure>Error: cleanup red
    at Object.&lt;anonymous&gt; (/ci/a.test.js:1:60)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
</testsuites>