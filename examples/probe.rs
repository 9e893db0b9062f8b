use newsecho::text::*;
use std::io::*;
use std::time::Instant;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let lines: Vec<String> = stdin().lines().map(|l| l.unwrap()).collect();
    let code = a.get(2).map(|s| s.as_str());
    let mut out = BufWriter::new(stdout());
    match a[1].as_str() {
        "show" => {
            for l in &lines {
                let g = Language::of(code, l);
                writeln!(
                    out,
                    "{} {}",
                    g.code(),
                    tokens(l, g)
                        .iter()
                        .map(|t| format!("{}/{}/{}", t.text, t.lemma, t.term.as_deref().unwrap_or("-")))
                        .collect::<Vec<_>>()
                        .join(" ")
                )
                .unwrap();
            }
        }
        "json" => {
            for l in &lines {
                let g = Language::of(code, l);
                let t: Vec<_> = tokens(l, g)
                    .into_iter()
                    .map(|t| {
                        let f = t.term.as_ref().map(|x| frequency(Term::of(x), g));
                        (t.text, t.lemma, t.term, t.origin, f)
                    })
                    .collect();
                writeln!(out, "{}", serde_json::json!([g.code(), t])).unwrap();
            }
        }
        "detect" => {
            for l in &lines {
                writeln!(out, "{}", Language::detect(l).code()).unwrap();
            }
        }
        _ => {
            for (n, f) in [
                (
                    "first en",
                    (|| {
                        terms("hello wrold #foobarbaz goverment", Language::English);
                    }) as fn(),
                ),
                ("first tr", || {
                    terms("kitabımızdakilerden öğrencii", Language::Turkish);
                }),
                ("freq en", || {
                    frequency(Term(1), Language::English);
                }),
                ("freq tr", || {
                    frequency(Term(1), Language::Turkish);
                }),
            ] {
                let t = Instant::now();
                f();
                println!("{n} {:?}", t.elapsed());
            }
            for _ in 0..4 {
                let t = Instant::now();
                let mut n = 0;
                for l in &lines {
                    n += terms(l, Language::of(code, l)).len();
                }
                println!("{:?} a text, {n} terms", t.elapsed() / lines.len() as u32);
            }
            let t = Instant::now();
            for l in &lines {
                std::hint::black_box(tokens(l, Language::of(code, l)));
            }
            println!("tokens {:?}", t.elapsed() / lines.len() as u32);
        }
    }
}
