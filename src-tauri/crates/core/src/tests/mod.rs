pub fn crash_if_due() -> crate::Result<()> {
    Ok(())
}
