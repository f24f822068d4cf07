//! The facts of the C header.

use super::Facts;

/// Each constant, function and enum value, and each field with its place. A struct with no
/// `struct_size` is one fact, since it cannot grow.
pub fn facts(header: &str) -> Facts {
    let (macros, code): (Vec<_>, Vec<_>) = header.lines().partition(|line| line.starts_with('#'));
    let code = code.iter().filter(|line| !line.contains("extern \"C\""));
    let code = Vec::from_iter(code.flat_map(|line| line.split_whitespace())).join(" ");
    let constants =
        macros.into_iter().filter(|it| it.starts_with("#define") && !it.contains("ABI_VERSION"));
    let mut facts = Facts::from_iter(constants.map(String::from));
    for piece in code.split_inclusive('}') {
        let (outside, body) = piece.split_once('{').unwrap_or((piece, ""));
        facts.extend(outside.split(';').map(|statement| statement.trim().to_owned()));
        let name = outside.rsplit(';').next().unwrap_or_default().trim();
        let parts = body.split([';', ',', '}']).map(str::trim).filter(|part| !part.is_empty());
        facts.extend(parts.enumerate().map(|(place, part)| match name.contains("struct") {
            false => format!("{name}: {part}"),
            true if body.contains("struct_size") => format!("{name}: {place}: {part}"),
            true => format!("{name}:{body}"),
        }));
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "#define INSTEP_MOST 64
enum Status { OK = 0, BAD = -1, };
typedef struct Info { uint32_t struct_size; uint32_t a; uint64_t b; } Info;
typedef struct Seat { uint64_t holder; } Seat;
Status instep_join(Peer peer,
    uint32_t len);";

    #[test]
    fn only_what_is_added_keeps_the_promise() {
        let holds = |old, new| facts(HEADER).is_subset(&facts(&HEADER.replace(old, new)));
        assert!(holds("BAD = -1,", "BAD = -1, WORSE = -2,"));
        assert!(holds("uint64_t b;", "uint64_t b; uint64_t c;"));
        assert!(holds("Status instep_join", "void instep_more(void);\nStatus instep_join"));
        for (old, new) in [
            ("MOST 64", "MOST 65"),
            ("-1", "-2"),
            ("uint32_t a;", "uint32_t z; uint32_t a;"),
            ("uint64_t b", "uint32_t b"),
            ("holder;", "holder; uint64_t more;"),
            ("uint32_t len", "uint64_t len"),
            ("instep_join", "instep_enter"),
        ] {
            assert!(!holds(old, new), "{new}");
        }
    }
}
