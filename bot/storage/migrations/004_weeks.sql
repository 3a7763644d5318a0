-- The last day whose puzzle is made as format 3's were. The bot fills in each '' as it opens the file.
ALTER TABLE servers ADD COLUMN last_old_puzzle TEXT;
UPDATE servers SET last_old_puzzle = '';
