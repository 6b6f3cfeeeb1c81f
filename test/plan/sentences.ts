/** Tasks and the flow that each should get. Model-written and model-labelled. */
export const sentences = Object.entries({
  simple: `
Fix a typo in the auth docs
Update the README with installation steps
Add docstrings to src/auth.py
Document the login and password reset flow
Fix the off-by-one error in paginate
Show the right author name in the footer, it is misspelt
Fix the crash in the tokenizer on empty input
Rename fmt_date to format_date across 40 files
Run prettier over the whole project
Remove unused imports everywhere
Fix the rounding bug in src/utils.py, do not touch authentication
Add a security section to CONTRIBUTING.md
Bump the copyright year in all headers
Correct the broken links in the architecture guide
Change the colour of the login button
This is not a security issue, just fix the date format
Replace print with logger.info in every module
Explain in the README how we prevent SQL injection
修复认证文档里的错别字
更新README的安装说明
给src/auth.py补充注释
修复paginate的边界错误
把40个文件里的fmt_date重命名为format_date
统一格式化所有代码
不涉及安全，只修复日期显示的小问题
批量删除未使用的导入
把架构设计文档翻译成英文
修改登录页面的按钮文案
修复分词器遇到空字符串时的报错
把默认超时时间改为30秒
The install steps on the website are out of date
Write a getting-started page for new contributors
Add a comment explaining why the password hash is salted
paginate returns one row too many
Add a null check to fmt_date
Add a missing import in src/report.py
Fix the error message shown when login fails
Clean up trailing whitespace in all files
Upgrade lodash to the latest patch release
Improve the log messages in the importer
Update README to describe the new export feature
Add unit tests for the auth module
Sort the imports in src/
Fix formatting in src/auth.py
Support email in the README is wrong
完善API接口说明
分页少返回了一条记录
给所有函数加上docstring
修正登录失败时的提示信息
把变量名统一成下划线风格
升级依赖版本
写一篇关于权限系统的使用教程
清理多余的日志输出
文档：新增安全配置章节`,
  full: `
Add CSV export to the reports page
Refactor src/utils.py
Implement document upload
Add an author field to posts and let readers filter by it
Refactor the tokenizer
Split the report module into smaller functions
Add pagination without changing the authentication code
Use dependency injection in the report builder
Speed up paginate
Add a comments feature to the blog
Implement dark mode and update the README
Fix the race condition between the two writers
Users should be able to sort orders by date
Count the tokens in each prompt and show the total
新增导出CSV的功能
重构src/utils.py，消除重复代码
实现文档上传功能
给文章增加作者筛选
重构报表模块，不要改动登录逻辑
优化paginate的性能
支持多语言切换并更新文档
把报表模块拆分成几个小函数
开发一个评论功能
做一个订单统计页面
Add a --verbose flag that prints the config
Add an endpoint that lists the documents of an author
Add a command to generate docs from the source
Add support for renaming folders
Add a spelling checker to the editor
Update the cart to support discount codes
Replace the hand-written parser with a state machine
Refactor src/report.py and add docstrings
Refactor the comment handling in the parser
Add a cache with tests
Change the report so that users can export it as PDF
Add caching, no security changes needed
Remove the duplication between utils.py and report.py
Make report.py easier to read
Add search to the docs site
新增文件重命名功能并补充测试
为购物车添加优惠券
希望用户可以按日期筛选订单
重构注释解析器
增加字体大小设置功能
删除重复代码
更新订单模块以支持退货`,
  advanced: `
Users can see other people's invoices by changing the id in the URL
A tenant can list another tenant's projects
Guests can open the admin panel
普通用户能打开管理员后台
游客也可以进入后台
Small fix: SQL injection in the search query
Fix the XSS in the comments form
Add OAuth2 login
Hash passwords with bcrypt instead of MD5
Redesign the core architecture around plugins
Split the monolith into microservices
Fix a typo in the README and patch the CSRF hole
Anyone can open the admin page without authentication
Rotate the API keys and remove the hardcoded secrets
Fix the path traversal described in the docs
Refactor src/keeper.py
Drop the legacy orders table in production
Add role-based access control
Upgrade lodash for CVE-2021-23337
One-line fix: expired session tokens are still accepted
Move from SQLite to PostgreSQL
小改动：修复搜索里的SQL注入
重构核心架构
实现基于JWT的用户认证
把单体应用拆分为微服务
修复文档中提到的越权漏洞
用户密码改为加密存储
修改错别字，顺便修复XSS漏洞
重构check_caller函数
增加接口的权限校验
重新设计系统的整体分层
User input goes straight into a shell command
The search query is built by string concatenation, use placeholders in the SQL
Stop logging credit card numbers
Add rate limiting to stop bots guessing passwords
Users can download files outside the upload folder with ../
Replace MD5 with SHA-256 in all files
Remove the API key that was committed in the README
Replace eval with a safe parser
Rewrite the scheduler and storage layer to be async
Introduce a plugin system at the heart of the framework
Tokens never expire
Fix the typo that lets anyone bypass the permission check
Set HttpOnly and SameSite on the cookies
Add tests and fix the auth bypass
Update the docs and the password hashing algorithm
普通用户能看到别人的订单
token过期后仍然可以使用
把SQL字符串拼接改成占位符
将整个系统从同步改为异步
用户输入没有转义就输出到页面
替换底层的消息总线
给上传接口加上防刷和验证码`,
}).flatMap(([flow, lines]) =>
  lines
    .trim()
    .split("\n")
    .map((text) => ({ text, flow })),
);
