-- For Neovim 0.11 or later. Copy this into init.lua.
vim.filetype.add({ extension = { genome = "genome" } })
vim.lsp.config("neurula", { cmd = { "neurula", "lsp" }, filetypes = { "genome", "toml" }, root_markers = { ".git" } })
vim.lsp.enable("neurula")
vim.lsp.inlay_hint.enable()
