//! The comment at the top of a source file, which names its problem and the URL.

use super::companion::Problem;
use anyhow::{bail, Result};
use itertools::Itertools;
use judge::text::escape_invisible;

/// Formats the header for `problem`. Only a line break ends a `//` comment, and none is kept, so
/// the page's text cannot become code.
pub fn format_header(problem: &Problem) -> String {
    let mut header = String::new();
    for text in [&problem.name, &problem.url] {
        header += format!("// {}", escape_invisible(&text.split_whitespace().join(" "))).trim_end();
        header += "\n";
    }
    header + "\n"
}

/// Fails if the leading comments of `source` have URLs, but not that of `problem`. A URL that
/// comes from `template` identifies no problem.
pub fn ensure_same_problem(source: &str, template: &str, problem: &Problem) -> Result<()> {
    let template_urls = list_header_urls(template);
    let mut urls = list_header_urls(source);
    urls.retain(|url| !template_urls.contains(url));
    if urls.is_empty() || urls.iter().any(|url| normalize_url(url) == normalize_url(&problem.url)) {
        return Ok(());
    }
    bail!(
        "its header is for {}, but the extension sent {}. Nothing was written. Choose another name, \
         or correct the URL in the header",
        escape_invisible(urls[0]),
        escape_invisible(&problem.url)
    )
}

fn list_header_urls(source: &str) -> Vec<&str> {
    let comments = source.lines().take_while(|line| line.is_empty() || line.starts_with("//"));
    let words = comments.flat_map(|line| line.split([' ', '(', ')', '<', '>']));
    words.filter(|word| word.starts_with("http://") || word.starts_with("https://")).collect()
}

/// Returns the parts of `url` that identify a problem: all but the scheme, `www.`, a trailing
/// slash, the fragment and the language parameter.
fn normalize_url(url: &str) -> Vec<&str> {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    // A fragment with a slash is the route of a single-page application.
    let anchor = address.rsplit_once('#').filter(|(_, fragment)| !fragment.contains('/'));
    let address = anchor.map_or(address, |(page, _)| page).trim_start_matches("www.");
    let is_language = |part: &str| part.starts_with("lang=") || part.starts_with("locale=");
    address.split(['/', '?', '&']).filter(|part| !part.is_empty() && !is_language(part)).collect()
}
