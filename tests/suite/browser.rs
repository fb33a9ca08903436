//! The HTML report in a real browser. Run with `cargo test -- --ignored`, with `chromium` on the PATH.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::command::Folder;

/// Loads the report in a frame as narrow as a phone, uses it, and writes down what it saw.
const DRIVER: &str = r##"<iframe src="report.html" width="360" height="800"></iframe><pre></pre><script>
onload = () => {
  const view = frames[0], page = view.document;
  const shown = () => [...page.querySelectorAll("article")].filter((card) => card.offsetHeight > 0).length;
  const before = shown();
  page.querySelector("button[value=bad-length]").click();
  const mark = view.getComputedStyle(page.querySelector(".g th"));
  document.querySelector("pre").textContent = JSON.stringify({
    shown: [before, shown()],
    overflows: page.documentElement.scrollWidth > view.innerWidth,
    requests: view.performance.getEntriesByType("resource").length,
    injected: page.querySelectorAll("img").length,
    groups: page.querySelectorAll(".group .stack").length,
    heat: page.querySelectorAll(".heat td").length,
    marked: page.querySelector("article").querySelectorAll(".g th").length,
    ring: mark.outlineStyle,
    dark: view.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0] < 128,
  });
};
</script>"##;

#[test]
#[ignore = "needs Chromium"]
fn the_page_works_on_a_narrow_screen_in_light_and_dark() {
    let rows = format!("id,solution\n1,$S\n2,{}\n<img src=x>,<img src=x>\n4,$W\n", crate::support::grids::LOOKS_SOLVED);
    let folder = Folder::with(&[("in.csv", &rows), ("driver.html", DRIVER)]);
    assert_eq!(folder.run("in.csv --by id -o report.html").status, 1);
    for dark in [false, true] {
        let mut chromium = Command::new("chromium");
        chromium.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        chromium.args(["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]);
        chromium.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!dark)));
        chromium.arg(format!("--user-data-dir={}", folder.path("profile").display()));
        // Chromium's sandbox refuses to start for root.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&folder.path("in.csv").metadata().unwrap()) == 0 {
            chromium.arg("--no-sandbox");
        }
        let dom = String::from_utf8(chromium.arg(folder.path("driver.html")).output().unwrap().stdout).unwrap();
        let seen: Value =
            serde_json::from_str(dom.split("<pre>").nth(1).unwrap().split("</pre>").next().unwrap()).unwrap();
        let expected = json!({
            "shown": [3, 1], "overflows": false, "requests": 0, "injected": 0, "groups": 4, "heat": 81, "marked": 4, "ring": "solid", "dark": dark,
        });
        assert_eq!(seen, expected);
    }
}
