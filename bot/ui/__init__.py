"""What all cards share: layout, art, button ids and the catalogues."""
