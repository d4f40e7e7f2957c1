//! Putting the page together.

use anyhow::Result;
use serde::Serialize;

use super::film::Film;

/// Browsers hold a script's text as one string, which may have up to about 536 million characters.
pub const MOST_MB: u64 = 400;

/// They share one scope, in this order.
const SCRIPTS: [&str; 6] = [
    include_str!("page/data.js"),
    include_str!("page/solids.js"),
    include_str!("page/camera.js"),
    include_str!("page/painter.js"),
    include_str!("page/stage.js"),
    include_str!("page/controls.js"),
];

pub fn page(name: &str, film: &Film) -> Result<String> {
    #[derive(Serialize)]
    struct Data<'a> {
        name: &'a str,
        #[serde(flatten)]
        film: &'a Film,
    }
    // With no `<`, nothing in a name can end the element.
    let data = serde_json::to_string(&Data { name, film })?.replace('<', "\\u003c");
    let (markup, scripts) = (include_str!("page/page.html"), SCRIPTS.join("\n"));
    Ok(format!(
        "{markup}<script id=\"film\" type=\"application/json\">{data}</script>\n\
         <script type=\"module\">\n{scripts}</script>\n"
    ))
}
