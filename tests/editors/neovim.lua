-- Run by `./dev editors`, after editors/neovim.lua.
local path = vim.fn.tempname() .. ".genome"
vim.fn.writefile({ "# 😀", "NNY[ip0] -> PRD[ip0] DNF[NT0]" }, path)
vim.cmd.edit(path)

local function wait_for(what, condition)
  assert(vim.wait(20000, condition), "Neovim showed no " .. what)
  print("ok    Neovim: " .. what .. "\n")
end

wait_for("diagnostics", function()
  local first = vim.diagnostic.get(0)[1]
  return first and first.code == "unknown-operation" and first.lnum == 1 and first.col == 21
end)

local offered
vim.lsp.buf_request(0, "textDocument/completion", {
  textDocument = { uri = vim.uri_from_bufnr(0) },
  position = { line = 1, character = 16 },
}, function(_, items)
  offered = table.concat(vim.tbl_map(function(item) return item.label end, items), " ")
end)
wait_for("completion", function() return offered == "ep0 ip0 ip1" end)

vim.api.nvim_win_set_cursor(0, { 2, 5 })
vim.lsp.buf.rename("done")
wait_for("rename", function()
  return vim.deep_equal(vim.fn.getline(1, "$"), { "let done = ip0", "# 😀", "NNY[done] -> PRD[done] DNF[NT0]" })
end)

vim.fn.setline(3, "NNY[done] -> PRD[done] EXT")
wait_for("inlay hints", function()
  local first = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  return first and first.inlay_hint.label == "fired in 1 cell from step 0"
end)
