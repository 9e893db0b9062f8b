fn main() {
    // These folders are embedded whole, and cargo does not notice a new file in them by itself.
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=assets/dashboard");
}
