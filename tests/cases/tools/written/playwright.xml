<testsuites id="" name="" tests="10" failures="2" skipped="2" errors="0" time="9.974255000000001">
<testsuite name="cart.spec.js" timestamp="2027-01-02T02:58:51.829Z" hostname="chromium" tests="5" failures="1" skipped="1" time="0.285" errors="0">
<testcase name="cart › adds" classname="cart.spec.js" time="0.202">
</testcase>
<testcase name="cart › pays" classname="cart.spec.js" time="0.018">
<system-out>
<![CDATA[paying

[[ATTACHMENT|../test-results/cart-cart-pays-chromium/error-context.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.021">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 4
Received: 3
    at /shop/e2e/cart.spec.js:4:61]]>
</stackTrace>
<system-out>
<![CDATA[paying

[[ATTACHMENT|../test-results/cart-cart-pays-chromium-retry1/error-context.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [chromium] › cart.spec.js:4:3 › cart › pays ──────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 4
    Received: 3

      2 | test.describe("cart", () => {
      3 |   test("adds", async () => { await new Promise((done) => setTimeout(done, 200)); });
    > 4 |   test("pays", () => { console.log("paying"); expect(1 + 2).toBe(4); });
        |                                                             ^
      5 |   test("ships", ({}, info) => { expect(info.retry).toBe(1); });
      6 | });
      7 | test.skip("wraps", () => {});
        at /shop/e2e/cart.spec.js:4:61

    Error Context: ../test-results/cart-cart-pays-chromium/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 4
    Received: 3

      2 | test.describe("cart", () => {
      3 |   test("adds", async () => { await new Promise((done) => setTimeout(done, 200)); });
    > 4 |   test("pays", () => { console.log("paying"); expect(1 + 2).toBe(4); });
        |                                                             ^
      5 |   test("ships", ({}, info) => { expect(info.retry).toBe(1); });
      6 | });
      7 | test.skip("wraps", () => {});
        at /shop/e2e/cart.spec.js:4:61

    Error Context: ../test-results/cart-cart-pays-chromium-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="cart › ships" classname="cart.spec.js" time="0.008">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.01">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /shop/e2e/cart.spec.js:5:52]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/cart-cart-ships-chromium/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
<testcase name="wraps" classname="cart.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="refunds" classname="cart.spec.js" time="0.026">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/cart-refunds-chromium/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
<testsuite name="cart.spec.js" timestamp="2027-01-02T02:58:51.829Z" hostname="firefox" tests="5" failures="1" skipped="1" time="0.257" errors="0">
<testcase name="cart › adds" classname="cart.spec.js" time="0.203">
</testcase>
<testcase name="cart › pays" classname="cart.spec.js" time="0.013">
<system-out>
<![CDATA[paying

[[ATTACHMENT|../test-results/cart-cart-pays-firefox/error-context.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.018">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 4
Received: 3
    at /shop/e2e/cart.spec.js:4:61]]>
</stackTrace>
<system-out>
<![CDATA[paying

[[ATTACHMENT|../test-results/cart-cart-pays-firefox-retry1/error-context.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [firefox] › cart.spec.js:4:3 › cart › pays ───────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 4
    Received: 3

      2 | test.describe("cart", () => {
      3 |   test("adds", async () => { await new Promise((done) => setTimeout(done, 200)); });
    > 4 |   test("pays", () => { console.log("paying"); expect(1 + 2).toBe(4); });
        |                                                             ^
      5 |   test("ships", ({}, info) => { expect(info.retry).toBe(1); });
      6 | });
      7 | test.skip("wraps", () => {});
        at /shop/e2e/cart.spec.js:4:61

    Error Context: ../test-results/cart-cart-pays-firefox/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 4
    Received: 3

      2 | test.describe("cart", () => {
      3 |   test("adds", async () => { await new Promise((done) => setTimeout(done, 200)); });
    > 4 |   test("pays", () => { console.log("paying"); expect(1 + 2).toBe(4); });
        |                                                             ^
      5 |   test("ships", ({}, info) => { expect(info.retry).toBe(1); });
      6 | });
      7 | test.skip("wraps", () => {});
        at /shop/e2e/cart.spec.js:4:61

    Error Context: ../test-results/cart-cart-pays-firefox-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="cart › ships" classname="cart.spec.js" time="0.009">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.007">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /shop/e2e/cart.spec.js:5:52]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/cart-cart-ships-firefox/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
<testcase name="wraps" classname="cart.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="refunds" classname="cart.spec.js" time="0.007">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/cart-refunds-firefox/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
</testsuites>