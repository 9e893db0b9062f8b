fn main() {
    // `sqlx::migrate!` embeds the folder, and cargo does not notice a new file in it by itself.
    println!("cargo:rerun-if-changed=migrations");
}
