<testsuites id="" name="" tests="1" failures="1" skipped="0" errors="0" time="0.6578240000000001">
<testsuite name="b.spec.js" timestamp="2027-01-02T16:26:02.660Z" hostname="" tests="1" failures="1" skipped="0" time="0.011" errors="0">
<testcase name="rows" classname="b.spec.js" time="0.011">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/b-rows/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toEqual(expected) // deep equality" type="expect.toEqual">
<![CDATA[  b.spec.js:2:1 › rows ─────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toEqual(expected) // deep equality

    - Expected  -  1
    + Received  + 23

    - Array []
    + Array [
    +   "old",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    +   "row",
    + ]

      1 | const {test,expect}=require('@playwright/test');
    > 2 | test('rows',()=>{expect([process.env.M,...Array(20).fill('row')]).toEqual([])});
        |                                                                   ^
      3 |
        at /ci/b.spec.js:2:67

    Error Context: test-results/b-rows/error-context.md
]]>
</failure>
</testcase>
</testsuite>
</testsuites>