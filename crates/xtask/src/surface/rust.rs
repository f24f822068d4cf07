//! The facts of the Rust API, read off the pages of `cargo doc`.

use std::path::Path;

use anyhow::{Context, Result};
use regex::Regex;

use super::Facts;
use crate::{lint, plugin, shell};

const TIDYING: [(&str, &str); 6] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&"), ("( ", "("), (", )", ")")];

pub fn facts() -> Result<Facts> {
    let built = shell::read(lint::doc().args(["--message-format", "json-render-diagnostics"]))?;
    let messages = plugin::parse_messages(&built)?;
    let mut files = messages.iter().filter_map(|it| it["filenames"][0].as_str().map(Path::new));
    let index = files.find(|it| it.ends_with("instep/index.html")).context("cargo made no docs")?;

    // The folder keeps the pages of items that are gone, and the list does not.
    let list = shell::read_file(index.with_file_name("all.html"))?;
    let mut facts = Facts::new();
    for link in Regex::new(r#"<li><a href="([^"]+\.html)">([\w:]+)<"#)?.captures_iter(&list) {
        let page = shell::read_file(index.with_file_name(&link[1]))?;
        // That one is another crate's.
        let own = if &link[2] == "Bytes" { vec!["exists".into()] } else { read(&page)? };
        facts.extend(own.iter().map(|fact| format!("{}: {fact}", &link[2])));
    }
    Ok(facts)
}

/// An item's declaration, its methods and its traits, but for those that vary with the compiler. A
/// type that a caller can match whole is one fact, since it cannot grow.
fn read(page: &str) -> Result<Vec<String>> {
    let markup = Regex::new("<summary.*?</summary>|<[^>]*>|ⓘ")?;
    let text = |html: &str| markup.replace_all(html, "").into_owned();

    let declaration = Regex::new(r#"(?s)item-decl">(.*?)</pre>"#)?.captures(page);
    let declaration = text(&declaration.context("a page of the docs declares nothing")?[1]);
    let can_grow = ["non_exhaustive", "private fields"].iter().any(|it| declaration.contains(it));
    // How a compiler shows attributes and comments is no part of the API.
    let declaration = Regex::new(r"#\[.*?\]|/\*.*?\*/| // .*")?.replace_all(&declaration, "");
    let members = declaration.replace("\n        ", " ").replace("\n    }", " }");
    let mut facts = match can_grow {
        true => Vec::from_iter(members.lines().map(line).filter(|it| !"}".contains(it))),
        false => vec![line(&declaration)],
    };

    let foreign = Regex::new(r#"(?s)<h2 id="(deref-methods.*?<h2|blanket-implementations.*)"#)?;
    let unstable = Regex::new("!|Freeze|Unpin|UnwindSafe|StructuralPartialEq")?;
    let (own, header) =
        (foreign.replace_all(page, ""), Regex::new(r#"(?s)code-header">(.*?)</h"#)?);
    let headers = header.captures_iter(&own).map(|it| line(&text(&it[1])));
    let is_trait = |it: &str| it.starts_with("impl") && it.contains(" for ");
    facts.extend(
        headers.filter(|it| it.starts_with("pub ") || is_trait(it) && !unstable.is_match(it)),
    );
    Ok(facts)
}

/// The same wherever the page broke it.
fn line(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    TIDYING.iter().fold(line, |line, (from, to)| line.replace(from, to))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = r#"<pre class="rust item-decl">pub struct Turn {
    pub id: <a>u64</a>,
}</pre><h4 class="code-header">pub fn <a>next</a>(&amp;self)</h4><h3 class="code-header">impl Send for Turn</h3>"#;

    #[test]
    fn only_a_type_that_says_so_can_gain_a_field() {
        let holds = |page: &str, old, new| {
            let now = read(&page.replace(old, new)).unwrap();
            read(page).unwrap().iter().all(|fact| now.contains(fact))
        };
        let open = PAGE.replace("pub struct", "#[non_exhaustive]pub struct");
        let grown = ",\n    pub more: u8,\n}";
        assert!(holds(&open, ",\n}", grown) && !holds(PAGE, ",\n}", grown));
        for (old, new) in [("u64", "u32"), ("&amp;self", "self"), ("impl Send", "impl !Send")] {
            assert!(!holds(&open, old, new), "{new}");
        }
    }
}
