#!/usr/bin/env bash
# Writes `written/` again. Most of these runs fail on purpose. It needs npm, Go, gotestsum and cargo,
# and Debian's nunit-console, libnunit-cil-dev, mono-mcs and librust-criterion-dev.
written=$(cd "$(dirname "$0")" && pwd)/written
shop=$(mktemp -d) && cd "$shop" || exit
mkdir e2e out && echo '{}' > package.json
npm install --silent @playwright/test playwright-ctrf-json-reporter jest jest-junit jest-ctrf-json-reporter
python3 -m venv venv && venv/bin/pip install --quiet pytest-json-ctrf pytest-benchmark triton pandas matplotlib

cat > e2e/cart.spec.js <<'E'
const { test, expect } = require("@playwright/test");
test.describe("cart", () => {
  test("adds", async () => { await new Promise((done) => setTimeout(done, 200)); });
  test("pays", () => { console.log("paying"); expect(1 + 2).toBe(4); });
  test("ships", ({}, info) => { expect(info.retry).toBe(1); });
});
test.skip("wraps", () => {});
test("refunds", () => { test.fail(); expect(1).toBe(2); });
E
cat > playwright.config.js <<E
module.exports = { testDir: "e2e", retries: 1, workers: 1, projects: [{ name: "chromium" }, { name: "firefox" }],
 reporter: [["json", { outputFile: "out/playwright.json" }], ["junit", { outputFile: "out/playwright.xml" }], ["playwright-ctrf-json-reporter", { outputDir: "out", outputFile: "playwright-ctrf.json" }]] };
E
PLAYWRIGHT_JUNIT_INCLUDE_RETRIES=1 npx playwright test
cat > cart.test.js <<'E'
describe("cart", () => { test("adds", () => {}); test("pays", () => expect(3).toBe(4)); test.skip("wraps", () => {}); test.todo("ships"); });
E
echo 'module.exports={testMatch:["**/*.test.js"],reporters:[["jest-junit",{outputFile:"out/jest.xml",addFileAttribute:"true"}],["jest-ctrf-json-reporter",{outputDir:"out",outputFile:"jest-ctrf.json"}]]}' > jest.config.js; npx jest
cat > test_cart.py <<'E'
import time, pytest
class TestCart:
    def test_adds(self): time.sleep(0.3)
    def test_pays(self): assert 3 == 4
@pytest.mark.parametrize("n", [1, 2])
def test_wraps(n):
    if n == 2: pytest.skip("later")
E
venv/bin/pytest -q test_cart.py --ctrf out/pytest-ctrf.json --junitxml out/pytest.xml
cat > test_sort.py <<'E'
import pytest
@pytest.mark.parametrize("n", [10, 1000])
def test_sort(benchmark, n): benchmark.pedantic(sorted, (range(n),), rounds=5)
@pytest.mark.parametrize("how", [sorted], ids=["builtin"])
def test_with(benchmark, how): benchmark.pedantic(how, (range(9),), rounds=5)
E
venv/bin/pytest -q test_sort.py --benchmark-json out/pytest-benchmark.json
MPLBACKEND=agg venv/bin/python - <<'E'
from triton.testing import perf_report, Benchmark
@perf_report([Benchmark(["M","dtype"],[(256,"fp16"),(512,"fp16")],"p",[1,2],["Triton (fused)","Torch"],"norm",{},ylabel="Time (us)"),
 Benchmark(["M","N"],[128,256],"p",[1,2],["cuBLAS","Triton"],"matmul-performance",{},ylabel="TFLOPS")])
def f(M,p,**_): return float("nan") if (M,p)==(512,2) else M*p/7
f.run(save_path="out")
E
mkdir -p cart stock broken; printf 'module example.org/shop\ngo 1.19\n' > go.mod
cat > cart/cart_test.go <<'E'
package cart
import ("os"; "testing"; "time")
func TestAdds(t *testing.T) { t.Run("one item", func(t *testing.T) { time.Sleep(200 * time.Millisecond) }) }
func TestPays(t *testing.T) { t.Errorf("the total is 4") }
func TestShips(t *testing.T) { if _, e := os.Stat("seen"); e != nil { os.Create("seen"); t.Fatal("no reply") } }
func TestWraps(t *testing.T) { t.Skip("later") }
func BenchmarkAdd(b *testing.B) { b.Run("size-4", func(b *testing.B) { for i := 0; i < b.N; i++ { time.Now() } }) }
E
printf 'package stock\nimport ("os"; "testing")\nfunc TestCounts(t *testing.T) {}\nfunc TestExits(t *testing.T) { os.Exit(3) }\n' > stock/stock_test.go
printf 'package broken\nimport "testing"\nfunc TestX(t *testing.T) { nothing() }\n' > broken/broken_test.go
gotestsum --rerun-fails=1 --packages ./cart --jsonfile out/go-test.jsonl --junitfile out/go-test.xml -- -count=1
go test -json ./stock ./broken > out/go-crash.jsonl 2>&1
go test -json -run NONE -bench . -benchtime 100x -cpu 1,2 ./cart > out/go-bench.jsonl
cat > Cart.cs <<'E'
using NUnit.Framework;
namespace Shop { [TestFixture] public class CartTests {
 [TestCase(1.5)] [TestCase(2.5)] public void Adds(double price) { Assert.Less(price, 2); }
 [Test] public void Pays() { throw new System.Exception("no card"); }
 [Test, Ignore("later")] public void Wraps() {}
 [Test] public void Ships() { Assert.Inconclusive("no carrier"); } }
 [TestFixture] public class StockTests { [TestFixtureTearDown] public void Close() { throw new System.Exception("still open"); } [Test] public void Counts() {} } }
E
mcs -t:library -r:$(find /usr/lib -name nunit.framework.dll | head -1) Cart.cs && nunit-console Cart.dll -result=out/nunit2.xml
mkdir -p rs/benches rs/src rs/.cargo; cd rs; touch src/lib.rs
printf '[source.crates-io]\nreplace-with="debian"\n[source.debian]\ndirectory="/usr/share/cargo/registry"\n' > .cargo/config.toml
printf '[package]\nname="shop"\nversion="0.1.0"\nedition="2018"\n[dev-dependencies]\ncriterion="0.3"\n[[bench]]\nname="b"\nharness=false\n[profile.bench]\nopt-level=0\n' > Cargo.toml
cat > benches/b.rs <<'E'
use criterion::*;
fn all(c: &mut Criterion) {
 c.bench_function("add", |b| b.iter(|| black_box(1) + 1));
 let mut g = c.benchmark_group("copy a rather long name"); g.throughput(Throughput::Bytes(4096));
 g.bench_function("4096", |b| b.iter(|| vec![0u8; 4096])); g.finish();
 c.bench_function("pay", |b| b.iter(|| panic!("no card")));
}
criterion_group!(benches, all); criterion_main!(benches);
E
cargo bench --offline --no-run -q; A="--warm-up-time 1 --measurement-time 1 --noplot --nresamples 1001"
for i in 1 2; do cargo bench --offline -q --bench b -- $A > ../out/criterion.txt 2>&1; done;  cargo bench --offline -q --bench b -- $A --output-format bencher > ../out/criterion-bencher.txt 2>&1
cd ../out || exit
jq -c '.machine_info |= {cpu: {brand_raw: .cpu.brand_raw}}' pytest-benchmark.json > x && mv x pytest-benchmark.json
for file in *.txt *.json *.jsonl *.xml *.csv; do
  sed -e "s#$shop#/shop#g; s#\"$(hostname)\"#\"ci\"#g; s#user=\"$USER\"#user=\"ci\"#" "$file" > "$written/$file"
done
