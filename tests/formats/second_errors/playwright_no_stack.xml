<testsuites id="" name="" tests="5" failures="2" skipped="0" errors="3" time="2.616323">
<testsuite name="a.spec.js" timestamp="2027-01-02T15:53:24.530Z" hostname="" tests="5" failures="2" skipped="0" time="0.223" errors="3">
<testcase name="slow" classname="a.spec.js" time="0.102">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-slow/error-context.md]]
]]>
</system-out>
<error message="Test timeout of 100ms exceeded." type="Error">
<![CDATA[  a.spec.js:3:1 › slow ─────────────────────────────────────────────────────────────────────────────

    Test timeout of 100ms exceeded.

    Error: cleanup red

      1 | const {test,expect}=require('@playwright/test');
    > 2 | test.afterEach(()=>{ if(process.env.M!='main') throw new Error('cleanup '+process.env.M) });
        |                                                      ^
      3 | test('slow',async()=>{ test.setTimeout(100); await new Promise(r=>setTimeout(r,2000)) });
      4 | test('string',()=>{ throw 'old' });
      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
        at /ci/a.spec.js:2:54

    Error Context: test-results/a-slow/error-context.md
]]>
</error>
</testcase>
<testcase name="string" classname="a.spec.js" time="0.002">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-string/error-context.md]]
]]>
</system-out>
<error message="&apos;old&apos;" type="Error">
<![CDATA[  a.spec.js:4:1 › string ───────────────────────────────────────────────────────────────────────────

    'old'

    Error: cleanup red

      1 | const {test,expect}=require('@playwright/test');
    > 2 | test.afterEach(()=>{ if(process.env.M!='main') throw new Error('cleanup '+process.env.M) });
        |                                                      ^
      3 | test('slow',async()=>{ test.setTimeout(100); await new Promise(r=>setTimeout(r,2000)) });
      4 | test('string',()=>{ throw 'old' });
      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
        at /ci/a.spec.js:2:54

    Error Context: test-results/a-string/error-context.md
]]>
</error>
</testcase>
<testcase name="polls" classname="a.spec.js" time="0.108">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-polls/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  a.spec.js:5:1 › polls ────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

    Call Log:
    - Timeout 200ms exceeded while waiting on the predicate

      3 | test('slow',async()=>{ test.setTimeout(100); await new Promise(r=>setTimeout(r,2000)) });
      4 | test('string',()=>{ throw 'old' });
    > 5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
        |                                                                ^
      6 | test('cause',()=>{ throw new Error('outer',{cause:new Error('inner')}) });
      7 | test('own words',()=>{ expect(1,'my words').toBe(2) });
      8 |
        at /ci/a.spec.js:5:64

    Error: cleanup red

      1 | const {test,expect}=require('@playwright/test');
    > 2 | test.afterEach(()=>{ if(process.env.M!='main') throw new Error('cleanup '+process.env.M) });
        |                                                      ^
      3 | test('slow',async()=>{ test.setTimeout(100); await new Promise(r=>setTimeout(r,2000)) });
      4 | test('string',()=>{ throw 'old' });
      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
        at /ci/a.spec.js:2:54

    Error Context: test-results/a-polls/error-context.md
]]>
</failure>
</testcase>
<testcase name="cause" classname="a.spec.js" time="0.002">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-cause/error-context.md]]
]]>
</system-out>
<error message="outer" type="Error">
<![CDATA[  a.spec.js:6:1 › cause ────────────────────────────────────────────────────────────────────────────

    Error: outer

      4 | test('string',()=>{ throw 'old' });
      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
    > 6 | test('cause',()=>{ throw new Error('outer',{cause:new Error('inner')}) });
        |                          ^
      7 | test('own words',()=>{ expect(1,'my words').toBe(2) });
      8 |
        at /ci/a.spec.js:6:26
    [cause]: Error: inner
        at /ci/a.spec.js:6:51

    Error: cleanup red

      1 | const {test,expect}=require('@playwright/test');
    > 2 | test.afterEach(()=>{ if(process.env.M!='main') throw new Error('cleanup '+process.env.M) });
        |                                                      ^
      3 | test('slow',async()=>{ test.setTimeout(100); await new Promise(r=>setTimeout(r,2000)) });
      4 | test('string',()=>{ throw 'old' });
      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
        at /ci/a.spec.js:2:54

    Error Context: test-results/a-cause/error-context.md
]]>
</error>
</testcase>
<testcase name="own words" classname="a.spec.js" time="0.009">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-own-words/error-context.md]]
]]>
</system-out>
<failure message="my words" type="expect.toBe">
<![CDATA[  a.spec.js:7:1 › own words ────────────────────────────────────────────────────────────────────────

    Error: my words

    expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
      6 | test('cause',()=>{ throw new Error('outer',{cause:new Error('inner')}) });
    > 7 | test('own words',()=>{ expect(1,'my words').toBe(2) });
        |                                             ^
      8 |
        at /ci/a.spec.js:7:45

    Error: cleanup red

      1 | const {test,expect}=require('@playwright/test');
    > 2 | test.afterEach(()=>{ if(process.env.M!='main') throw new Error('cleanup '+process.env.M) });
        |                                                      ^
      3 | test('slow',async()=>{ test.setTimeout(100); await new Promise(r=>setTimeout(r,2000)) });
      4 | test('string',()=>{ throw 'old' });
      5 | test('polls',async()=>{ await expect.poll(()=>1,{timeout:200}).toBe(2) });
        at /ci/a.spec.js:2:54

    Error Context: test-results/a-own-words/error-context.md
]]>
</failure>
</testcase>
</testsuite>
</testsuites>