<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="0" time="0.46">
  <testsuite name="cart" errors="0" failures="1" skipped="1" timestamp="2027-01-02T02:59:02" time="0.345" tests="3">
    <testcase classname="cart adds" name="cart adds" time="0.002" file="cart.test.js">
    </testcase>
    <testcase classname="cart pays" name="cart pays" time="0.004" file="cart.test.js">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 4
Received: 3
    at Object.toBe (/shop/cart.test.js:1:79)
    at Promise.finally.completed (/shop/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/shop/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/shop/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/shop/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/shop/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/shop/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/shop/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/shop/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/shop/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/shop/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/shop/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/shop/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/shop/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart wraps" name="cart wraps" time="0" file="cart.test.js">
      <skipped/>
    </testcase>
    <testcase classname="cart ships" name="cart ships" time="0" file="cart.test.js">
    </testcase>
  </testsuite>
</testsuites>