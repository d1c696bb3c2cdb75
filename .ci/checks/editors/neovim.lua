-- Edits a program, a rule file and a derivation with Neovim's own commands, in a scratch folder.
-- Hangul and an emoji stand before the cursor, since Neovim counts bytes and the server UTF-16 units.

local PATIENCE_MS = 60000

--- Lets Neovim handle its keys and messages for a moment.
local function pause()
  local script = coroutine.running()
  vim.defer_fn(function() coroutine.resume(script) end, 20)
  coroutine.yield()
end

--- Waits until `observe` gives what is expected.
---@param what string
---@param expected any
---@param observe fun(): any
local function expect(what, expected, observe)
  local deadline = vim.uv.now() + PATIENCE_MS
  while not vim.deep_equal(observe(), expected) do
    if vim.uv.now() > deadline then
      error(('%s: expected %s, found %s'):format(what, vim.inspect(expected), vim.inspect(observe())))
    end
    pause()
  end
  io.write('ok: ', what, '\n')
end

---@param name string
---@param text string
---@return integer buffer
local function open(name, text)
  vim.fn.writefile(vim.split(text, '\n'), name)
  vim.cmd.edit(name)
  expect('a server for ' .. name, 1, function() return #vim.lsp.get_clients { bufnr = 0 } end)
  return vim.api.nvim_get_current_buf()
end

--- Puts the cursor on the first `text` of the buffer.
---@param text string
local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, text)
end

--- The file that the cursor is in, and the rest of its line.
---@return string
local function place()
  return vim.fn.expand '%:t' .. ': ' .. vim.api.nvim_get_current_line():sub(vim.fn.col '.')
end

---@param buffer integer
---@return fun(): string[]
local function lines(buffer)
  return function() return vim.api.nvim_buf_get_lines(buffer, 0, -1, true) end
end

--- The underlined text and the first line of each diagnostic.
---@param buffer integer
---@return fun(): string[]
local function problems(buffer)
  ---@param own vim.Diagnostic
  local function describe(own)
    local text = vim.api.nvim_buf_get_text(buffer, own.lnum, own.col, own.end_lnum, own.end_col, {})
    return ('[%s] %s'):format(text[1], own.message:match '[^\n]*')
  end
  return function() return vim.tbl_map(describe, vim.diagnostic.get(buffer)) end
end

---@param what string
---@param line string the first of the window that pops up
local function expect_hover(what, line)
  vim.lsp.buf.hover()
  expect(what, line, function()
    local window = vim.b.lsp_floating_preview
    local shown = window and lines(vim.api.nvim_win_get_buf(window))() or {}
    return vim.iter(shown):find(function(own) return not vim.startswith(own, '```') end)
  end)
  vim.cmd.fclose()
end

---@param what string
---@param kind string
local function expect_colour(what, kind)
  expect(what, kind, function() return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, 'type') end)
end

--- Types a new last line, and takes the first completion.
---@param typed string
---@param expected string
local function expect_completion(typed, expected)
  vim.api.nvim_input('Go' .. typed .. '<C-x><C-o>')
  expect('a menu after ' .. typed, 1, vim.fn.pumvisible)
  vim.api.nvim_input '<C-y><Esc>'
  expect('its first entry', { 'n', expected }, function() return { vim.fn.mode(), vim.api.nvim_get_current_line() } end)
end

local function edit_a_program()
  local program = open('a.tw', 'int 합;\n/* 한글 😀 */ 합 := 1 + true;\n/* 😀 */ { bool 합; 합 := false }')
  expect('an error', { '[true] expected `int`, found `bool`' }, problems(program))
  go_to '합 := 1'
  expect_hover('a judgment', '합 : int')
  expect_colour('a name', 'variable')
  go_to '합 := false'
  vim.lsp.buf.definition()
  expect('the inner declaration', 'a.tw: 합; 합 := false }', place)
  vim.lsp.buf.rename '참'
  expect('a rename', { 'int 합;', '/* 한글 😀 */ 합 := 1 + true;', '/* 😀 */ { bool 참; 참 := false }' }, lines(program))
  go_to '합 := 1'
  vim.lsp.buf.references(nil, { on_list = function(list) vim.fn.setqflist(list.items) end })
  expect('references', { { 1, #'int ' + 1 }, { 2, #'/* 한글 😀 */ ' + 1 } }, function()
    return vim.tbl_map(function(own) return { own.lnum, own.col } end, vim.fn.getqflist())
  end)
  vim.cmd [[1substitute/$/ 합 := * ;/]]
  expect('an error after a syntax error', {
    '[*] expected an expression, found `*`',
    '[true] expected `int`, found `bool`',
  }, problems(program))
  expect_completion('; /* 한글 😀 */ whi', '; /* 한글 😀 */ while')
end

local function edit_a_project()
  local project = { '[[language]]', 'rules = "my.rules"', 'programs = ["b.tw"]', 'derivations = ["*.deriv"]' }
  vim.fn.writefile(project, 'twhile.toml')
  local RULES = 'extends twhile\n\nΓ ⊢ e₁ : int    Γ ⊢ e₂ : int\n─── T-Add\nΓ ⊢ e₁ + e₂ : int'
  local rules = open('my.rules', RULES)
  local program = open('b.tw', 'int x; /* 한글 😀 */ x := 1 + true')
  expect('an error by the project\'s rules', { '[true] expected `int`, found `bool`' }, problems(program))
  go_to '+'
  vim.lsp.buf.definition()
  expect('the rule of a phrase', 'my.rules: T-Add', place)
  vim.cmd [[3substitute/e₂ : int/e₂ : bool/]]
  expect('a program follows its unsaved rules', {}, problems(program))
  go_to 'e₂'
  expect_hover('a metavariable', 'e₂ : expression')
  expect_colour('a metavariable\'s colour', 'parameter')
  vim.lsp.buf.rename 'e′'
  expect('a renamed metavariable', 'Γ ⊢ e₁ + e′ : int', function() return lines(rules)()[5] end)
  expect_completion('# 한글 😀 \\vdash', '# 한글 😀 ⊢')

  local OUTLINE = '합:int ⊢ 합 + true : int   by T-Add\n  합:int ⊢ 합 : int   by T-Int\n  합:int ⊢ true : bool'
  local derivation = open('a.deriv', OUTLINE)
  expect('a wrong step', { '[T-Int] wrong rule: T-Int concludes `Γ ⊢ n : int`' }, problems(derivation))
  go_to 'T-Add'
  vim.lsp.buf.definition()
  expect('the rule of a step', 'my.rules: T-Add', place)
  vim.cmd.buffer(derivation)
  expect_completion('합:int |-', '합:int ⊢')

  vim.cmd.bdelete { args = { tostring(rules) }, bang = true }
  expect('a program follows its saved rules', { '[true] expected `int`, found `bool`' }, problems(program))
  vim.fn.writefile(vim.split(RULES:gsub('e₂ : int', 'e₂ : bool', 1), '\n'), 'my.rules')
  expect('a program follows a change on disk', {}, problems(program))
end

vim.cmd 'set completeopt=menuone,noinsert noautoindent noshowmode'
coroutine.wrap(function()
  local has_passed, failure = pcall(function()
    edit_a_program()
    edit_a_project()
  end)
  io.write(failure or 'all passed', '\n')
  vim.cmd(has_passed and 'qall!' or 'cquit')
end)()
